<!-- A two-link arm in the horizontal plane, driven by joint torques, without gravity. -->
<mujoco model="arm2">
  <compiler angle="radian"/>
  <option timestep="0.002" gravity="0 0 0" integrator="Euler"/>

  <default>
    <joint axis="0 0 1" range="-3.14 3.14" damping="0.1" armature="0.01"/>
    <motor ctrlrange="-5 5"/>
    <!-- Scenery overlaps the arm, so it must take no part in contacts. -->
    <default class="decor">
      <geom contype="0" conaffinity="0" rgba="0.6 0.6 0.6 1"/>
    </default>
    <default class="hub">
      <geom type="sphere" size="0.028" mass="0.1" rgba="0.2 0.2 0.2 1"/>
    </default>
  </default>

  <worldbody>
    <light pos="0.3 0.3 1.5"/>
    <geom name="pedestal" class="decor" type="cylinder" size="0.05 0.02" pos="0 0 -0.03"/>
    <geom name="paper" class="decor" type="box" size="0.08 0.08 0.002" pos="0.3 0.3 -0.016" rgba="1 1 1 1"/>
    <body name="upper">
      <joint name="shoulder"/>
      <geom class="hub"/>
      <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.022" mass="1.0" rgba="0.2 0.4 0.7 1"/>
      <body name="fore" pos="0.3 0 0">
        <joint name="elbow"/>
        <geom class="hub"/>
        <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.018" mass="0.7" rgba="0.3 0.6 0.8 1"/>
        <geom type="sphere" pos="0.315 0 0" size="0.015" mass="0.05" rgba="0.9 0.4 0.1 1"/>
        <site name="tip" pos="0.315 0 0"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <motor joint="shoulder"/>
    <motor joint="elbow"/>
  </actuator>
</mujoco>
