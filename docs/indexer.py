import sys

from allot_fleet import Worker


def start(tenant):
    print("start", tenant, flush=True)


def stop(tenant):
    print("stop", tenant, flush=True)


tenants = [f"tenant-{number}" for number in range(6)]
Worker(sys.argv[1], "indexer", start, stop, work=tenants).run()
