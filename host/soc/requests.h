/* What the firmware asks of the simulator, on the pins `requests`. */
enum { STOP_CORE_CLOCK = 1, FINISH = 2, FAIL = 4 };
