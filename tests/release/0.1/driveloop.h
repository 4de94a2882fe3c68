/* The C API of Driveloop: load a vehicle on a ground, step it, and read and write its signals.
 *
 * Values are in SI, and `driveloop signals` lists the signals. A function that fails gives NULL or -1,
 * changes nothing, and leaves the reason in driveloop_error(). One thread at a time may use a simulation;
 * different simulations may run at once.
 */
#ifndef DRIVELOOP_H
#define DRIVELOOP_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DriveloopSimulation DriveloopSimulation; /* NOLINT(modernize-use-using): this is C */
typedef struct DriveloopSnapshot DriveloopSnapshot;     /* NOLINT(modernize-use-using) */

/* Such as "0.1.0". */
const char* driveloop_version(void);
/* Why this thread's last call that failed did so. It holds until the next one fails. */
const char* driveloop_error(void);

/* `vehicle` and `ground` are shipped names or paths; NULL gives "car" and "flat". `settings` is NULL, or a
 * list of "KEY=VALUE" as for --set that ends with NULL. The vehicle is settled, with every input at 0. */
DriveloopSimulation* driveloop_load(const char* vehicle, const char* ground, const char* const* settings);
/* NULL is allowed. */
void driveloop_free(DriveloopSimulation* simulation);

/* Goes back to time 0, and settles the vehicle under the inputs as they now stand. */
int driveloop_start(DriveloopSimulation* simulation);
/* Takes `steps` steps with the inputs held. It allocates nothing and never blocks. If the state stops being
 * finite it fails there, and the signals keep their last finite values. */
int driveloop_step(DriveloopSimulation* simulation, int steps);
/* In s. */
double driveloop_time(const DriveloopSimulation* simulation);
double driveloop_step_length(const DriveloopSimulation* simulation);

/* Signals are numbered from 0. The numbers differ between vehicles and versions, so find them by name. */
int driveloop_signal_count(const DriveloopSimulation* simulation);
int driveloop_find_signal(const DriveloopSimulation* simulation, const char* name);
/* The texts are UTF-8, and last as long as the simulation. */
const char* driveloop_signal_name(const DriveloopSimulation* simulation, int signal);
const char* driveloop_signal_unit(const DriveloopSimulation* simulation, int signal);
const char* driveloop_signal_meaning(const DriveloopSimulation* simulation, int signal);
/* 1 for an input and 0 for an output. */
int driveloop_signal_is_input(const DriveloopSimulation* simulation, int signal);

/* The value after the last step; of an input, as it was applied. NaN if there is no such signal. */
double driveloop_read(const DriveloopSimulation* simulation, int signal);
/* Sets an input from the next step on. It is clamped to its range as it is applied. */
int driveloop_write(DriveloopSimulation* simulation, int signal, double value);

/* A copy of all that stepping changes: time, inputs and ruts included. */
DriveloopSnapshot* driveloop_snapshot(const DriveloopSimulation* simulation);
/* Into the simulation that it was taken of, any number of times. It allocates nothing. */
int driveloop_restore(DriveloopSimulation* simulation, const DriveloopSnapshot* snapshot);
/* NULL is allowed. A snapshot may be freed before or after its simulation. */
void driveloop_free_snapshot(DriveloopSnapshot* snapshot);

#ifdef __cplusplus
}
#endif

#endif
