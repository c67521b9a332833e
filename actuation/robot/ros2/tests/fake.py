"""A kinematic Stretch beside a wall, on a virtual clock, with the habits of its driver and of Nav2."""

import math

import numpy as np

from tci_robot import Aim
from tci_robot.clock import seconds
from tci_robot.depth import DepthImage, Lens
from tci_ros2.geometry import Pose, Transform, wrap
from tci_ros2.ports import GoalResult, JointState
from tci_ros2.robot import RosRobot
from tci_ros2.settings import settings_from

ARM, LIFT, PAN, TILT = "wrist_extension", "joint_lift", "joint_head_pan", "joint_head_tilt"
REACHED = {ARM: 0.008, LIFT: 0.015, PAN: 0.15, TILT: 0.52}  # Where the driver reports success.
LENS = Lens("optical", 640, 480, (600, 0, 322, 0, 605, 236, 0, 0, 1))
SIZE = 1280, 960
STEP = 0.02


def about_z(angle):
    return np.array([[math.cos(angle), -math.sin(angle), 0], [math.sin(angle), math.cos(angle), 0], [0, 0, 1]])


def render(point, normal, lens=LENS, size=(160, 120)):
    """The depth of a plane that is given in the optical frame, through a lens without distortion."""
    u = (np.arange(size[0]) + 0.5) * lens.width / size[0] - 0.5
    v = (np.arange(size[1]) + 0.5) * lens.height / size[1] - 0.5
    x, y = np.meshgrid((u - lens.k[2]) / lens.k[0], (v - lens.k[5]) / lens.k[4])
    return np.dot(point, normal) / (x * normal[0] + y * normal[1] + normal[2])


def image_of(depth, stamp=0.0, kind="<f4", padding=0):
    encoding = "32FC1" if "f" in kind else "16UC1"
    values = (depth if "f" in kind else np.rint(np.nan_to_num(depth, posinf=0) * 1000)).astype(kind)
    data = b"".join(row.tobytes() + b"\x7f" * padding for row in values)
    return DepthImage(stamp, *depth.shape[::-1], encoding, kind[0] == ">", len(data) // len(depth), data)


class FakeGoal:
    def __init__(self, advance):
        self.advance, self.ended, self.cancelled = advance, None, False

    def result(self):
        return self.ended

    def cancel(self):
        self.cancelled = True


class FakeRos:
    """The wall is the plane y = wall_y, and faces +y."""

    def __init__(self, pose=(0, 0, 0), wall_y=-0.65, **parameters):
        self.time, self.pose, self.wall_y = 100.0, Pose(*pose), wall_y
        self.joints = {ARM: 0.0, LIFT: 0.6, PAN: -math.pi / 2, TILT: -0.5, "joint_wrist_yaw": 0.0}
        self.targets, self.twist, self.actual, self.goal = {}, (0, 0), np.zeros(2), None
        self.guarded = self.runstop = self.stuck = self.obstacle = False
        self.is_homed, self.silent_since = True, None
        self.touches, self.sent, self.fastest, self.on_step = [], [], np.zeros(2), lambda: None
        self.nav2 = self.driver = self
        self.blind, self.limits = [], []
        self.history = [(0, self.frames())]
        self.robot = RosRobot(self, settings_from({"effort_in_air": 20, "effort_per_newton": 2, **parameters}))
        self.robot.camera.lens = LENS

    def frames(self):
        base = about_z(self.pose.yaw), np.array([self.pose.x, self.pose.y, 0])
        up, out = math.sin(self.joints[TILT]), math.cos(self.joints[TILT])
        optical = about_z(self.joints[PAN]) @ np.array([[0, up, out], [-1, 0, 0], [0, -out, up]])
        # The arm sags by 2 cm a metre.
        tip = np.array([-0.02, -0.415 - self.joints[ARM], self.joints[LIFT] + 0.11 - 0.02 * self.joints[ARM]])
        return {
            "odom": (np.eye(3), np.zeros(3)),
            "base_link": base,
            "optical": (base[0] @ optical, base[0] @ [0.04, 0, 1.3] + base[1]),
            "link_grasp_center": (base[0], base[0] @ tip + base[1]),
        }

    def tip(self):
        return self.frames()["link_grasp_center"][1]

    def aim(self, point):
        """Takes a depth image now, and returns the aim at a point on the wall."""
        rotation, place = self.frames()["optical"]
        local = rotation.T @ (np.array(point) - place)
        self.robot.camera.add(image_of(render(local, rotation.T @ [0, 1, 0]), self.time))
        u, v = local[0] / local[2] * LENS.k[0] + LENS.k[2], local[1] / local[2] * LENS.k[4] + LENS.k[5]
        return VirtualAim(self, (round(2 * u + 0.5), round(2 * v + 0.5)))

    def now(self):
        return self.time

    def sleep(self, duration):
        for _ in range(round(duration / STEP)):
            self.time += STEP
            self.step_base()
            self.step_joints()
            self.history.append((self.time, self.frames()))
            if (goal := self.goal) and not goal.ended:
                goal.ended = GoalResult(succeeded=False) if goal.cancelled else goal.advance()
            self.on_step()

    def step_base(self):
        self.actual += (np.array(self.twist) * (not self.stuck) - self.actual) * 0.25  # The motors lag.
        self.fastest = np.maximum(self.fastest, np.abs(self.twist))
        moved = self.pose.shifted(self.actual[0] * STEP, 0)
        self.pose = Pose(moved.x, moved.y, wrap(moved.yaw + self.actual[1] * STEP))

    def step_joints(self):
        for name, (target, speed, effort) in list(self.targets.items()):
            move = min(max(target - self.joints[name], -speed * STEP), speed * STEP)
            self.joints[name] += move
            if name == ARM and move < 0:
                self.guarded = False
            elif name == ARM and move > 0 and self.tip()[1] <= self.wall_y:
                self.touches.append((self.tip(), effort))
                self.guarded = True
                self.targets.pop(ARM, None)

    def transform(self, target, source, stamp):
        wanted = min(stamp or self.time, self.silent_since or self.time)
        frames = next(frames for at, frames in reversed(self.history) if at <= wanted + 1e-6)
        if target not in frames or source not in frames:
            return None
        (to, origin), (rotation, place) = frames[target], frames[source]
        return Transform(wanted, to.T @ rotation, to.T @ (place - origin))

    def velocity(self, forward, turning):
        self.twist = forward, turning
        self.blind += [self.twist] * any(self.twist)

    def behave(self, name, twist, amount):
        """Nav2 drives at a fixed speed until it is past its target."""
        self.sent.append(name)
        done = np.zeros(2)

        def advance():
            done[:] += self.actual * STEP
            ended = self.obstacle or np.dot(done, np.sign(twist)) >= amount
            slowing = twist[1] and amount - abs(done[1]) < 0.2
            self.twist = (0, 0) if ended else (0, twist[1] * 0.4) if slowing else twist
            return GoalResult(not self.obstacle, reason="collision ahead") if ended else None

        self.goal = FakeGoal(advance)
        return self.goal

    def back_up(self, metres, speed, allowance):
        assert min(metres, speed) > 0
        return self.behave("BackUp", (-speed, 0), metres)

    def drive_on_heading(self, metres, speed, allowance):
        assert min(metres, speed) > 0
        return self.behave("DriveOnHeading", (speed, 0), metres)

    def spin(self, angle, allowance):
        return self.behave("Spin", (0, math.copysign(1, angle)), abs(angle))

    def navigate(self, frame, pose):
        self.sent.append((frame, self.limits[-1]))
        arrival = self.time + 2

        def advance():
            if self.time < arrival:
                return None
            self.pose = self.pose if self.obstacle else pose
            return GoalResult(not self.obstacle, reason="no path")

        self.goal = FakeGoal(advance)
        return self.goal

    def limit_speed(self, speed):
        self.limits.append(speed)

    def runstopped(self):
        return self.runstop

    def homed(self):
        return self.is_homed

    def joint_state(self):
        return JointState(self.silent_since or self.time, dict(self.joints))

    def move_joints(self, positions, speed, effort):
        """A cancel ends the goal but not the motion, and the flag of an old contact aborts a new goal."""
        self.sent.append(dict(positions))
        self.targets.update({name: (position, speed, effort) for name, position in positions.items()})
        still_guarded = self.guarded

        def advance():
            if ARM in positions and (self.guarded or still_guarded):
                return GoalResult(succeeded=False, error_code=100)
            reached = all(abs(self.joints[name] - to) < REACHED[name] for name, to in positions.items())
            return GoalResult(succeeded=True) if reached else None

        self.goal = FakeGoal(advance)
        return self.goal

    def stop_joints(self):
        self.targets = {}


class VirtualAim(Aim):
    """It ages on the fake's clock."""

    def __init__(self, ros, pixel):
        super().__init__("head", pixel, SIZE, None, seconds())
        taken = ros.time
        object.__setattr__(self, "age", lambda: ros.time - taken)
