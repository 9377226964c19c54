<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/><texture filename="paint.png"/></material>
  <link name="base">
    <inertial><origin xyz="0 0 .1"/><mass value="2"/></inertial>
    <visual><geometry><box size="1 1 .2"/></geometry><material name="red"/></visual>
    <collision><origin rpy="0 1 0"/><geometry><cylinder radius=".5" length=".2"/></geometry></collision>
  </link>
  <link name="boom"><visual><geometry><mesh filename="package://p/b.stl" scale="1 -1 2"/></geometry></visual></link>
  <link name="rod"><visual><geometry><capsule radius=".1" length="1"/></geometry></visual></link>
  <link name="ball"><collision><geometry><sphere radius=".1"/></geometry></collision></link>
  <link name="sled"/>
  <joint name="lift" type="revolute">
    <parent link="base"/><child link="boom"/><origin xyz="0 0 1" rpy="0 0 1.5"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="2" velocity="3"/><safety_controller soft_lower_limit="-.5" soft_upper_limit="1"/>
  </joint>
  <joint name="reach" type="prismatic">
    <parent link="boom"/><child link="rod"/><limit upper="1"/><mimic joint="lift" multiplier=".5" offset=".1"/>
  </joint>
  <joint name="toss" type="floating"><parent link="base"/><child link="ball"/><origin quat_xyzw="0 0 1 1"/></joint>
  <joint name="push" type="planar"><parent link="base"/><child link="sled"/><axis xyz="0 0 1"/></joint>
</robot>
