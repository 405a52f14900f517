"""What the pytest plugin does once it is used: the fixture, the report of a failure, and the gradebook."""
