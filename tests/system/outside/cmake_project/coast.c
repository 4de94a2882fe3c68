/* Prints the truck's speed after it has coasted for a second. */
#include <driveloop.h>
#include <stdio.h>

int main(void) {
    const char* settings[] = {"start.speed=20", NULL};
    DriveloopSimulation* truck = driveloop_load("truck", "flat", settings);
    if (!truck) {
        fprintf(stderr, "%s\n", driveloop_error());
        return 1;
    }
    driveloop_step(truck, 1000);
    printf("%.17g\n", driveloop_read(truck, driveloop_find_signal(truck, "body.speed")));
    driveloop_free(truck);
    return 0;
}
