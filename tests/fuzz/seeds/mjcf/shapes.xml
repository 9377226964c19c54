<mujoco>
  <compiler fitaabb="false" inertiafromgeom="true" inertiagrouprange="0 3"/>
  <asset>
    <mesh name="rock" vertex="0 0 0 1 0 0 0 2 0 0 0 3 1 1 2" scale="1 2 .5" refpos="1 0 0" refquat="2 0 0 1" inertia="convex"/>
    <mesh name="tent" vertex="0 0 0 1 0 0 0 2 0 0 0 3" face="0 2 1 0 1 3 0 3 2 1 2 3" scale="1 -1 1" texcoord="0 0 1 0 0 1 1 1" inertia="shell"/>
    <texture name="grid" type="2d" builtin="checker" width="8" height="8" rgb1="1 0 0"/>
    <material name="tiles" texture="grid" rgba="1 1 0 1" emission=".5"/>
    <material name="steel" metallic="1" roughness=".2"><layer texture="grid" role="rgb"/></material>
  </asset>
  <worldbody>
    <geom type="plane" size="1 1 1" material="tiles"/><geom type="plane" size="1 2 1" pos="-9 0 0" zaxis="1 0 0"/>
    <body><geom type="mesh" mesh="rock" euler="10 20 30" material="steel"/></body>
    <body><geom type="mesh" mesh="tent" pos="0 5 0" density="3"/></body>
    <body><geom type="capsule" mesh="rock" fitscale="1.5" group="3"/><geom type="box" mesh="tent" mass="2"/></body>
    <body pos="5 0 0">
      <geom type="ellipsoid" size="1 2 3" shellinertia="true"/><geom type="cylinder" size="1 2" pos="1 1 1" rgba="0 1 0 .5"/>
      <geom type="box" size=".1" fromto="0 0 0 1 2 3"/><site type="box" size=".1 .2"/><camera/>
    </body>
  </worldbody>
</mujoco>
