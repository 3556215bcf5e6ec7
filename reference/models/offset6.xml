<!-- Six hinges with offsets at shoulder, elbow and wrist, lopsided limits, and a tilted tool. -->
<mujoco model="offset6">
  <compiler angle="radian"/>
  <default>
    <geom type="capsule" size="0.03" rgba="0.25 0.5 0.8 1"/>
  </default>
  <worldbody>
    <light pos="0 0 3"/>
    <body name="turret">
      <joint name="base_yaw" axis="0 0 1" range="-2.2 3.3"/>
      <geom fromto="0 0 0.03 0.08 0.06 0.3"/>
      <body name="upper_arm" pos="0.08 0.06 0.3">
        <joint name="shoulder_pitch" axis="0 1 0" range="-0.9 1.7"/>
        <geom fromto="0 0 0 0 0 0.42"/>
        <body name="elbow" pos="0 0 0.42">
          <joint name="elbow_pitch" axis="0 1 0" range="0.2 2.6"/>
          <geom fromto="0 0 0 -0.05 -0.04 0.15"/>
          <body name="forearm" pos="-0.05 -0.04 0.15">
            <joint name="forearm_roll" axis="0 0 1" range="-3.6 2.9"/>
            <geom fromto="0 0 0 0 0 0.24"/>
            <body name="wrist" pos="0 0 0.24">
              <joint name="wrist_pitch" axis="0 1 0" range="-1.6 2.2"/>
              <geom fromto="0 0 0 0 0.04 0.08"/>
              <body name="hand" pos="0 0.04 0.08">
                <joint name="wrist_roll" axis="0 0 1" range="-1 5.6"/>
                <geom fromto="0 0 0 0.03 0 0.1" size="0.015"/>
                <site name="ee" pos="0.03 0 0.1" euler="0 0.5 0"/>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <keyframe>
    <key name="home" qpos="0.5 0.3 1.4 0 0.8 2"/>
  </keyframe>
</mujoco>
