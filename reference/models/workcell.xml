<!-- A SCARA on an endless track, among joints that do not move its site: a loose part and two fingers. -->
<mujoco model="workcell">
  <compiler angle="radian"/>
  <default>
    <joint axis="0 0 1"/>
    <geom type="capsule" size="0.02"/>
  </default>
  <worldbody>
    <light pos="0 0 3"/>
    <geom name="floor" type="plane" size="2 2 0.1"/>
    <site name="mark" pos="0.5 0.5 0"/>
    <body name="part" pos="0.4 0.3 0.03">
      <freejoint/>
      <geom type="box" size="0.03 0.03 0.03"/>
      <site name="part"/>
    </body>
    <body name="column">
      <joint name="track" type="slide" axis="1 0 0"/>
      <geom fromto="0 0 0.05 0 0 0.5" size="0.04"/>
      <body name="upper_arm" pos="0 0 0.5">
        <joint name="shoulder" range="-2 2"/>
        <geom fromto="0 0 0 0.3 0 0"/>
        <body name="forearm" pos="0.3 0 0">
          <joint name="elbow" range="-2.5 2.5"/>
          <geom fromto="0 0 0 0.25 0 0"/>
          <body name="quill" pos="0.25 0 0">
            <joint name="plunge" type="slide" range="-0.35 0"/>
            <joint name="twist" range="-6.5 6.5"/>
            <geom fromto="0 0 0 0 0 -0.1" size="0.015"/>
            <site name="ee" pos="0 0 -0.15" quat="0 1 0 0"/>
            <body name="left_finger" pos="0 0.007 -0.13">
              <joint name="left" type="slide" axis="0 1 0" range="-0.005 0.04"/>
              <geom type="box" size="0.01 0.005 0.02" margin="0.01"/>
            </body>
            <body name="right_finger" pos="0 -0.007 -0.13">
              <joint name="right" type="slide" axis="0 -1 0" range="-0.005 0.04"/>
              <geom type="box" size="0.01 0.005 0.02" margin="0.01"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <keyframe>
    <key name="home" qpos="0.4 0.3 0.03 1 0 0 0  0 -0.5 1.2 -0.1 0  0 0"/>
  </keyframe>
</mujoco>
