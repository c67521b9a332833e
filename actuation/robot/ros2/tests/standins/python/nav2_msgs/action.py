from tci_standins.action import DriveOnHeading, NavigateToPose, Spin

BackUp = DriveOnHeading

__all__ = ["BackUp", "DriveOnHeading", "NavigateToPose", "Spin"]
