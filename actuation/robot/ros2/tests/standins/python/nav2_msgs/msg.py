from tci_standins.msg import SpeedLimit

__all__ = ["SpeedLimit"]
