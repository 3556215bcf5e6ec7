<!-- Seven hinges, with a spherical shoulder and wrist. Straight up, the site is 1.05 m above the base. -->
<mujoco model="arm7">
  <compiler angle="radian"/>
  <default>
    <joint damping="1" armature="0.05"/>
    <geom type="capsule" rgba="0.85 0.5 0.2 1"/>
  </default>
  <worldbody>
    <light pos="0 0 3"/>
    <geom name="floor" type="plane" size="1.5 1.5 0.1" rgba="0.8 0.8 0.8 1"/>
    <body name="base">
      <geom type="cylinder" fromto="0 0 0 0 0 0.14" size="0.09" rgba="0.3 0.3 0.3 1"/>
      <body name="turret" pos="0 0 0.14">
        <joint name="base_yaw" axis="0 0 1" range="-2.9 2.9"/>
        <geom fromto="0 0 0 0 0 0.11" size="0.055"/>
        <body name="shoulder" pos="0 0 0.16">
          <!-- At this stop, with the forearm and hand straight down, the site clears the floor by 2.6 mm. -->
          <joint name="shoulder_pitch" axis="0 1 0" range="-1.19 1.19"/>
          <geom fromto="0 0 0 0 0 0.12" size="0.05"/>
          <body name="upper_arm" pos="0 0 0.17">
            <joint name="shoulder_roll" axis="0 0 1" range="-2.9 2.9"/>
            <geom fromto="0 0 0 0 0 0.12" size="0.045"/>
            <body name="elbow" pos="0 0 0.16">
              <joint name="elbow_pitch" axis="0 1 0" range="-2.4 2.4"/>
              <geom fromto="0 0 0 0 0 0.12" size="0.04"/>
              <body name="forearm" pos="0 0 0.17">
                <joint name="forearm_roll" axis="0 0 1" range="-2.9 2.9"/>
                <geom fromto="0 0 0 0 0 0.09" size="0.035"/>
                <body name="wrist" pos="0 0 0.13">
                  <joint name="wrist_pitch" axis="0 1 0" range="-2 2"/>
                  <geom fromto="0 0 0 0 0 0.04" size="0.03"/>
                  <body name="hand" pos="0 0 0.08">
                    <joint name="wrist_roll" axis="0 0 1" range="-3 3"/>
                    <geom type="box" pos="0 0 0.02" size="0.02 0.045 0.02" rgba="0.3 0.3 0.3 1"/>
                    <site name="ee" pos="0 0 0.04"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    <!-- MuJoCo lets a body collide with a parent that is fixed to the world. -->
    <exclude body1="base" body2="turret"/>
  </contact>
  <keyframe>
    <key name="home" qpos="0 0.4 0 1.3 0 0.9 0"/>
  </keyframe>
</mujoco>
