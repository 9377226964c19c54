<mujoco>
  <compiler angle="degree" eulerseq="zYx" settotalmass="9" boundmass=".01"/>
  <default>
    <geom type="capsule" size=".02" fromto="0 0 0 0 0 .3"/>
    <default class="pin"><joint axis="0 1 0" range="-80 80"/></default>
  </default>
  <worldbody>
    <site name="hook" pos="0 1 1"/>
    <body name="crank" childclass="pin">
      <joint name="motor" ref="10"/><geom name="a"/>
      <body name="coupler" pos="0 0 .3" euler="0 90 0"><joint name="b"/><geom/></body>
    </body>
    <body name="rocker" pos=".3 0 0" childclass="pin"><joint name="c"/><geom name="d" contype="0" conaffinity="0"/></body>
    <body name="cart" pos="1 0 0" xyaxes="1 1 0 0 1 1">
      <joint name="rail" type="slide" ref=".2"/><joint name="tilt" pos="0 .1 0" axis="1 0 .5"/><geom/>
      <frame pos="0 0 .3" axisangle="1 0 0 30">
        <body name="head" zaxis="1 2 3">
          <joint name="lift" type="slide"/><joint type="ball" pos="0 0 -.1" range="0 40"/><geom contype="2" conaffinity="2"/>
          <inertial pos=".1 0 0" mass="2" diaginertia="1 1 1"/>
        </body>
      </frame>
    </body>
    <body name="lamp" pos="0 1 1" quat="1 0 0 0"><freejoint/><geom/><site name="eye"/></body>
  </worldbody>
  <equality>
    <connect body1="coupler" body2="rocker" anchor="0 0 .3"/><weld site1="eye" site2="hook"/>
    <joint joint1="rail" joint2="tilt" polycoef=".1 2 0 0 0"/>
  </equality>
  <contact><exclude body1="crank" body2="rocker"/><pair geom1="a" geom2="d"/></contact>
  <tendon><fixed name="t" range="0 1"><joint joint="motor" coef="1"/></fixed></tendon>
  <actuator><motor tendon="t"/></actuator>
  <keyframe><key name="k" qpos=".3 .1 .1 .3 0 .2 9 1 0 0 0 1 1 1 0 0 0"/></keyframe>
</mujoco>
