"""Shares tenants among workers through Allot: python3 coordinator.py [http://localhost:8080]"""

import json
import sys
import urllib.error
import urllib.request

ALLOT = sys.argv[1] if len(sys.argv) > 1 else "http://localhost:8080"
GROUP = "tenant-demo"
TENANTS = [f"tenant-{number:02}" for number in range(24)]
serving = {}  # This stands for your workers. It has the tenants that each is serving.


def call(method, path, body=None):
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(ALLOT + path, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(request, timeout=30) as response:
        return json.loads(response.read() or "{}")


def follow(plan):
    """Every worker finishes a round before the next round begins."""
    for step in plan:
        for worker in step.get("fence", []):
            del serving[worker]  # Make sure that it has stopped, or wait until its lease has ended.
        for worker, tenants in step["revoke"].items():
            serving[worker] -= set(tenants)  # Wait until it has let go.
        for worker, tenants in step["assign"].items():
            assert not any(held & set(tenants) for held in serving.values()), "A tenant has two owners."
            serving.setdefault(worker, set()).update(tenants)


class Coordinator:
    generation = 0

    def step(self, workers, draining):
        """Returns the answer if this coordinator is the one to carry it out."""
        try:
            answer = call(
                "POST",
                "/assignments",
                {
                    "groupId": GROUP,
                    "expectedGeneration": self.generation,
                    "strategy": "cooperative-sticky",
                    "options": {"maxMoves": 4, "allowUnassigned": True},
                    "topics": [{"name": tenant, "partitions": 1} for tenant in TENANTS],
                    "members": [
                        {"id": worker, "maxPartitions": 9, "draining": worker in draining} for worker in workers
                    ],
                    "previous": {worker: {tenant: [0] for tenant in held} for worker, held in serving.items()},
                },
            )
        except urllib.error.HTTPError as error:
            if error.code != 409:
                raise
            self.generation = json.load(error)["currentGeneration"]
            return None
        self.generation = answer["generation"]
        return None if answer.get("replayed") else answer

    def rebalance(self, why, workers, draining=()):
        pending = None
        while pending != 0:
            if answer := self.step(workers, draining):
                follow(answer["plan"])
                pending = answer["metrics"]["migration"]["pending"]
                print(
                    f"{why}:",
                    *(f"{worker}={len(serving.get(worker, ()))}" for worker in workers),
                    f"unassigned={len(answer.get('unassigned', ()))} pending={pending}",
                )


call("DELETE", f"/groups/{GROUP}")  # The demo starts afresh.
coordinator = Coordinator()
coordinator.rebalance("start", ["a", "b", "c"])
before = set(serving["b"])
coordinator.rebalance("b crashes", ["a", "c"])
coordinator.rebalance("b returns", ["a", "b", "c"])
print(f"b has {len(serving['b'] & before)} of its {len(before)} tenants back")

coordinator = Coordinator()  # A restarted coordinator learns the generation from its first 409.
coordinator.rebalance("d replaces a", ["a", "b", "c", "d"], draining=["a"])
coordinator.rebalance("a has gone", ["b", "c", "d"])
print("d polls:", *call("GET", f"/groups/{GROUP}/members/d")["assignment"])
