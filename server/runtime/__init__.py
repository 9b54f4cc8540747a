"""Living in a process: starting, logging, CPU and garbage, and keeping slow work off the event loop."""
