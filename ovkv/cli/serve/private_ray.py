"""A Ray of our own that talks to nothing but this machine."""

import os
from typing import Any
from unittest import mock

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this holds on Linux too. Without it Ray swaps 127.0.0.1 for the address that it finds
    # by opening a socket towards a public DNS server, and listens on every interface.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


def start_private_ray(num_cpus: int, **options: Any) -> None:
    """Call it before anything imports Ray, which reads its environment once."""
    os.environ.update(_ENVIRONMENT)
    import ray
    from ray._private.node import Node

    def leave_out_api_server(node: Any, **_: Any) -> None:
        node._webui_url = ""

    # With the dashboard and usage statistics both off, this process still asks three clouds' metadata services
    # where it is, and no setting stops it. Serve does not need it. Should Ray rename the method, this raises.
    with mock.patch.object(Node, "start_api_server", leave_out_api_server):
        ray.init(
            "local",
            num_cpus=num_cpus,
            resources={"TPU": 0},  # Finding one would lead to a metadata service too.
            include_dashboard=False,
            object_store_memory=256 << 20,  # Only prompts and tokens pass through it.
            _node_ip_address="127.0.0.1",
            **options,
        )
