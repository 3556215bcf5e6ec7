<!-- Six hinges hanging from an 8 m rail. The turret and the tool turn without limit. -->
<mujoco model="rail7">
  <compiler angle="radian"/>
  <default>
    <geom type="capsule" size="0.03" rgba="0.3 0.65 0.4 1"/>
  </default>
  <worldbody>
    <light pos="0 0 4"/>
    <geom name="rail" type="box" pos="0 0 1.58" size="4.1 0.05 0.03" rgba="0.3 0.3 0.3 1"/>
    <body name="carriage" pos="0 0 1.5" quat="0 1 0 0">
      <joint name="travel" type="slide" axis="1 0 0" range="-4 4"/>
      <geom type="box" size="0.1 0.08 0.04"/>
      <body name="turret" pos="0 0 0.05">
        <joint name="base_yaw" axis="0 0 1"/>
        <geom fromto="0 0 0 0 0.1 0.15"/>
        <body name="upper_arm" pos="0 0.1 0.15">
          <joint name="shoulder_pitch" axis="0 1 0" range="-1.6 1.6"/>
          <geom fromto="0 0 0 0 0 0.45"/>
          <body name="forearm" pos="0 0 0.45">
            <joint name="elbow_pitch" axis="0 1 0" range="-2.6 2.6"/>
            <geom fromto="0 0 0 0 0 0.4"/>
            <body name="wrist" pos="0 0 0.4">
              <joint name="wrist_pitch" axis="0 1 0" range="-3 3"/>
              <geom fromto="0 0 0 0 0.1 0"/>
              <body name="knuckle" pos="0 0.1 0">
                <joint name="wrist_yaw" axis="0 0 1" range="-3 3"/>
                <geom fromto="0 0 0 0 0 0.1"/>
                <body name="hand" pos="0 0 0.1">
                  <joint name="tool_roll" axis="0 1 0"/>
                  <geom fromto="0 0 0 0 0.1 0" size="0.02"/>
                  <site name="ee" pos="0 0.1 0" zaxis="0 1 0"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <keyframe>
    <key name="home" qpos="0 0.6 -0.4 1.2 0.5 1.2 0"/>
  </keyframe>
</mujoco>
