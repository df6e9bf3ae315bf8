"""Watches the Mesa model of wealth.py while it runs, and stops it at the step where a law breaks.

`python watch_wealth.py` runs it for 1,000 steps. With `--leaky`, a trader sometimes pays a coin that it does not have.
"""

import sys

from wealth import PROPERTIES, Market

import tracecheck


def main(leaky: bool) -> int:
    market = Market(50, seed=1, leaky=leaky)
    monitor = tracecheck.Monitor(PROPERTIES, property=["NoDebt", "Conserved"])
    for step in range(1, 1001):
        market.step()
        rows = ({"Step": step, "AgentID": trader.unique_id, "wealth": trader.wealth} for trader in market.agents)
        if violations := monitor.push(*rows) + monitor.end_step():
            print(f"stopped at step {step}", *violations, sep="\n")
            return 1
    print(monitor.finish())
    return 0


if __name__ == "__main__":
    sys.exit(main("--leaky" in sys.argv))
