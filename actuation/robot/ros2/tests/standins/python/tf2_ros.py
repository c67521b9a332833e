"""A stand-in for tf2: a tree of timed transforms, each a message of its own on /tf, taken at the nearest time."""

import threading
from collections import defaultdict, deque

import numpy as np
from geometry_msgs.msg import TransformStamped

from tci_ros2.geometry import rotation_of


class TransformException(Exception):  # noqa: N818
    pass


def seconds_of(message):
    return message.header.stamp.sec + message.header.stamp.nanosec * 1e-9


def transform_of(parent, child, stamp, rotation, place):
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id, message.header.stamp = parent, stamp
    t, q = message.transform.translation, message.transform.rotation
    t.x, t.y, t.z = map(float, place)
    # The quaternion is this matrix's main eigenvector.
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation
    k = [
        [xx - yy - zz, 0, 0, 0],
        [yx + xy, yy - xx - zz, 0, 0],
        [zx + xz, zy + yz, zz - xx - yy, 0],
        [zy - yz, xz - zx, yx - xy, xx + yy + zz],
    ]
    q.x, q.y, q.z, q.w = map(float, np.linalg.eigh(k)[1][:, -1])
    return message


class Buffer:
    def __init__(self):
        self._changed, self._links = threading.Condition(), defaultdict(lambda: deque(maxlen=250))

    def add(self, message):
        with self._changed:
            self._links[message.child_frame_id].append(message)
            self._changed.notify_all()

    def lookup_transform(self, target, source, time, timeout):
        at = time.nanoseconds * 1e-9
        with self._changed:
            found = self._changed.wait_for(lambda: self._between(target, source, at), timeout.nanoseconds * 1e-9)
        if not found:
            raise TransformException
        return found

    def _between(self, target, source, at):
        roots, poses, used = set(), [], []
        for start in target, source:
            frame, pose = start, np.eye(4)
            while history := self._links.get(frame):
                if at and not seconds_of(history[0]) - 1e-6 <= at <= seconds_of(history[-1]) + 1e-6:
                    return None
                used.append(link := min(history, key=lambda m: abs(seconds_of(m) - at)) if at else history[-1])
                t, q, step = link.transform.translation, link.transform.rotation, np.eye(4)
                step[:3, :3], step[:3, 3] = rotation_of(q.x, q.y, q.z, q.w), (t.x, t.y, t.z)
                frame, pose = link.header.frame_id, step @ pose
            roots.add(frame)
            poses.append(pose)
        if len(roots) > 1 or not used:
            return None
        pose = np.linalg.inv(poses[0]) @ poses[1]
        return transform_of(target, source, min(used, key=seconds_of).header.stamp, pose[:3, :3], pose[:3, 3])


class TransformListener:
    def __init__(self, buffer, node):
        node.create_subscription(TransformStamped, "/tf", buffer.add, 100)
