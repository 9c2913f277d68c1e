"""A folder for each thing that wqdesk does. docs/architecture.md says how to add one."""
