"""What one item may spend."""

MAX_TOOL_CALLS = 20
MAX_SIMULATIONS = 2
"""Runs of EnergyPlus. An `energy_ranking` item has four or five options."""
TOKEN_LIMIT = 200_000
"""Input and output, over all turns."""
WORKING_LIMIT_S = 1200
"""Time spent on the item, which leaves out waiting for a rate limit or a free connection."""
TIME_LIMIT_S = 7200
"""Clock time: a backstop, far enough out that a slow queue is not scored as a slow model."""

COMMAND_LIMIT_S = 60
"""In a workspace: one command."""
MEMORY_LIMIT_BYTES = 2**30
FILE_LIMIT_BYTES = 2**28
"""Under bubblewrap: the address space of one process, and the size of one file."""

CALLS_USED = "builtbench:tool_calls"
"""In the sample's store: how many calls were run."""
TOOLS_USED = "builtbench:tools_used"
"""In the sample's store: the same calls, by the name of the tool."""
SIMULATIONS_USED = "builtbench:simulations"
"""In the sample's store: how many runs of EnergyPlus were started."""
NO_ANSWER = "builtbench:kept_calling"
"""In the sample's store: the model was still calling tools when its last turn ended."""
