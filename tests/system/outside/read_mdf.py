"""Prints what asammdf finds in an MDF file. With a DBC file too, also the signals that it decodes from the frames."""

import json
import sys

from asammdf import MDF


def channels_of(mdf, group):
    found = {}
    for index, channel in enumerate(mdf.groups[group].channels):
        if channel.name not in ("CAN_DataFrame", "CAN_RemoteFrame"):
            signal = mdf.get(group=group, index=index)
            found[channel.name] = {"unit": signal.unit, "comment": signal.comment, "values": signal.samples.tolist()}
    return found


def groups_of(mdf):
    return [
        {
            "name": group.channel_group.acq_name,
            "bus": group.channel_group.acq_source.name if group.channel_group.acq_source else None,
            "time": mdf.get_master(index).tolist(),
            "channels": channels_of(mdf, index),
        }
        for index, group in enumerate(mdf.groups)
    ]


file = MDF(sys.argv[1])
decoded = groups_of(file.extract_bus_logging({"CAN": [(sys.argv[2], 0)]})) if len(sys.argv) > 2 else []
print(json.dumps({"version": file.version, "groups": groups_of(file), "decoded": decoded}))
