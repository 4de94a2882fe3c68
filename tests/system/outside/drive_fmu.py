"""Drives an FMU with FMPy, and prints what it gave: drive_fmu.py TASK FILE.fmu"""

import json
import os
import shutil
import sys

import fmpy
import numpy
from fmpy.fmi2 import FMU2Slave
from fmpy.validation import validate_fmu

task, path = sys.argv[1:3]
description = fmpy.read_model_description(path)
variables = {variable.name: variable for variable in description.modelVariables}


def simulate():
    """FMPy's own master, on the rows of a CSV file of inputs."""
    inputs = numpy.genfromtxt(sys.argv[3], delimiter=",", names=True, deletechars="")
    start = json.loads(sys.argv[4])
    result = fmpy.simulate_fmu(path, stop_time=inputs["time"][-1], output_interval=0.125, input=inputs,
                               start_values=start)
    return {"problems": validate_fmu(path), "rows": {name: result[name].tolist() for name in result.dtype.names}}


def calls():
    """The calls one by one."""
    folder = fmpy.extract(path, os.path.abspath("a folder 100%"))
    speed, brake = ([variables[name].valueReference] for name in ("body.speed", "driver.brake"))

    def instance(guid=description.guid):
        unit = FMU2Slave(guid=guid, unzipDirectory=folder, modelIdentifier=description.coSimulation.modelIdentifier)
        unit.instantiate()
        return unit

    def initialise(unit, time=0.0):
        unit.setupExperiment(startTime=time)
        unit.enterInitializationMode()
        unit.setReal(brake, [0.3])
        unit.exitInitializationMode()
        return unit

    def go(unit, time, length, count):
        for index in range(count):
            unit.doStep(time + index * length, length)
        return unit.getReal(speed)[0]

    def refused(call, *arguments):
        try:
            call(*arguments)
        except Exception:  # FMPy raises no narrower kind for a failed instantiation
            return True
        return False

    first, second = initialise(instance()), initialise(instance(), 100.0)
    found = {"start": first.getReal(speed)[0], "half_way": go(first, 0, 0.25, 2)}
    state = first.getFMUstate()
    found["end"] = go(first, 0.5, 0.25, 2)
    found["odd_steps"] = go(second, 100, 1 / 3000, 3000)
    first.setFMUstate(state)
    found["restored"] = first.getReal(speed)[0]
    found["end_again"] = go(first, 0.5, 0.5, 1)
    first.freeFMUstate(state)
    first.reset()
    found["after_reset"] = go(initialise(first), 0, 1, 1)
    found["refused"] = [
        refused(first.setReal, speed, [1]),
        refused(first.setReal, brake, [float("nan")]),
        refused(first.setReal, [variables["start.speed"].valueReference], [1]),
        refused(first.getReal, [1 << 30]),
        refused(first.getInteger, speed),
        refused(first.doStep, 5, 0.1),
        refused(instance, "{another}"),
    ]
    for unit in (first, second):
        unit.terminate()
        unit.fmi2FreeInstance(unit.component)
    shutil.rmtree(folder)
    return found


print("\n" + json.dumps({"simulate": simulate, "calls": calls}[task]()), flush=True)
