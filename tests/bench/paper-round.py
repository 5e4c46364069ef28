"""One round of ID-TAP's `paper` recipe in eager PyTorch: the peer of the `algorithm` benchmark.

Reads {personas, queries, duels} on stdin, and prints the median of three rounds. A round here is training and
scoring the pool; the explorer is left out, in PyTorch's favour.
"""

import json
import os
import statistics
import sys
import time

import torch
from torch import nn

if "PERSONA_LAB_THREADS" in os.environ:
    torch.set_num_threads(int(os.environ["PERSONA_LAB_THREADS"]))

problem = json.load(sys.stdin)
personas, queries = torch.tensor(problem["personas"]), torch.tensor(problem["queries"])
pairs = torch.stack(
    [
        torch.stack([torch.cat([queries[duel["query"]], personas[duel[side]]]) for side in ("winner", "loser")])
        for duel in problem["duels"]
    ]
)
pool = torch.cat([queries[-1].expand(len(personas), -1), personas], dim=1)

torch.manual_seed(0)
network = nn.Sequential(nn.Linear(pool.shape[1], 1024), nn.GELU(), nn.Dropout(0.05), nn.Linear(1024, 1))
for layer in (network[0], network[3]):
    nn.init.kaiming_normal_(layer.weight)
    nn.init.zeros_(layer.bias)
initial = {name: value.clone() for name, value in network.state_dict().items()}


def play_round():
    start = time.perf_counter()
    network.load_state_dict(initial)
    network.train()
    optimiser = torch.optim.AdamW(network.parameters(), lr=5e-4, weight_decay=1e-3)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, T_max=100, eta_min=2.5e-4)
    best, stale, steps = float("inf"), 0, 0
    for _ in range(100):
        epoch_loss = 0.0
        for batch in torch.randperm(len(pairs)).split(4):
            utility = network(pairs[batch]).squeeze(2)
            loss = -nn.functional.logsigmoid(utility[:, 0] - utility[:, 1]).mean()
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            epoch_loss += loss.item() * len(batch) / len(pairs)
            steps += 1
        schedule.step()
        best, stale = (epoch_loss, 0) if epoch_loss < best - 1e-3 else (best, stale + 1)
        if stale == 3:
            break
    network.eval()
    with torch.no_grad():
        network(pool).argmax().item()
    return 1000 * (time.perf_counter() - start), steps


times, steps = zip(*[play_round() for _ in range(3)])
result = {"milliseconds": statistics.median(times), "steps": statistics.median(steps)}
print(json.dumps({**result, "version": torch.__version__, "threads": torch.get_num_threads()}))
