class LaunchConfiguration:
    def __init__(self, name):
        self._name = name

    def perform(self, context):
        return context[self._name]
