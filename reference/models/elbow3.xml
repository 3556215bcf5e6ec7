<!-- Two links in a plane. The wrist turns about the site itself, so only the position bends the elbow. -->
<mujoco model="elbow3">
  <default>
    <joint axis="0 0 1"/>
    <geom type="capsule" size="0.02"/>
  </default>
  <worldbody>
    <body name="upper_arm">
      <joint name="shoulder"/>
      <geom fromto="0 0 0 0.5 0 0"/>
      <body name="forearm" pos="0.5 0 0">
        <joint name="elbow"/>
        <geom fromto="0 0 0 0.4 0 0"/>
        <body name="hand" pos="0.4 0 0">
          <joint name="wrist"/>
          <geom type="sphere"/>
          <site name="ee"/>
        </body>
      </body>
    </body>
  </worldbody>
  <keyframe>
    <key name="home" qpos="-0.5 1.2 -0.7"/>
  </keyframe>
</mujoco>
