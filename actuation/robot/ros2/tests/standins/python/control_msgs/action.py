from tci_standins.action import FollowJointTrajectory

__all__ = ["FollowJointTrajectory"]
