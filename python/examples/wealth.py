"""Runs a Mesa model and checks what its data collector recorded. It needs `pip install mesa`.

`python wealth.py` checks five runs of the model. With `--leaky`, a trader sometimes pays a coin that it does not have.
"""

import sys
from pathlib import Path
from typing import Any

import mesa

import tracecheck

PROPERTIES = Path(__file__).with_name("wealth.ttl")


class Trader(mesa.Agent):  # type: ignore[misc]
    """Gives a coin to someone at each step, if it has one."""

    def __init__(self, model: "Market") -> None:
        super().__init__(model)
        self.wealth = 1

    def step(self) -> None:
        if self.wealth > 0 or self.model.leaky and self.random.random() < 0.01:
            self.wealth -= 1
            self.random.choice(list(self.model.agents)).wealth += 1


class Market(mesa.Model):  # type: ignore[misc]
    def __init__(self, traders: int, seed: int, leaky: bool) -> None:
        super().__init__(rng=seed)
        self.leaky = leaky
        Trader.create_agents(self, traders)
        self.datacollector = mesa.DataCollector(agent_reporters={"wealth": "wealth"})

    def step(self) -> None:
        self.agents.shuffle_do("step")
        self.datacollector.collect(self)


def run(seed: int, leaky: bool) -> Any:
    """A frame with a row for each step and trader."""
    market = Market(50, seed, leaky)
    for _ in range(100):
        market.step()
    return market.datacollector.get_agent_vars_dataframe()


def main(leaky: bool) -> int:
    report = tracecheck.verify({f"seed {seed}": run(seed, leaky) for seed in range(5)}, PROPERTIES)
    print(report)
    return 0 if report.passed else 1


if __name__ == "__main__":
    sys.exit(main("--leaky" in sys.argv))
