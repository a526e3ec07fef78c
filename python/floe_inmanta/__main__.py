import sys

from floe_inmanta import commands

if __name__ == "__main__":
    sys.argv[0] = "floe"
    commands.run_and_exit(lambda: commands.main(sys.argv[1:]))
