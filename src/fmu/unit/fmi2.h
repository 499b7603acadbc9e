/* The binary interface of an FMI 2.0 co-simulation unit, in plain C types: a boolean is an int, a value
   reference an unsigned, and a component or a state a void *. */
#ifndef HS_FMU_UNIT_FMI2_H
#define HS_FMU_UNIT_FMI2_H

#include <stddef.h>

typedef enum { FMI2_OK, FMI2_WARNING, FMI2_DISCARD, FMI2_ERROR } fmi2_status;
enum { FMI2_CO_SIMULATION = 1, FMI2_LAST_SUCCESSFUL_TIME = 2 };

/* The first and the last of the importer's callbacks are the only ones that are used. */
typedef struct {
    void (*logger)(void *environment, const char *instance, fmi2_status status, const char *category,
                   const char *format, ...);
    void *(*allocate)(size_t count, size_t size);
    void (*release)(void *memory);
    void (*step_finished)(void *environment, fmi2_status status);
    void *environment;
} fmi2_callbacks;

#pragma GCC visibility push(default)

const char *fmi2GetTypesPlatform(void);
const char *fmi2GetVersion(void);
void *fmi2Instantiate(const char *name, int type, const char *guid, const char *resources,
                      const fmi2_callbacks *callbacks, int visible, int logging);
void fmi2FreeInstance(void *unit);
fmi2_status fmi2SetDebugLogging(void *unit, int logging, size_t count, const char *const *categories);
fmi2_status fmi2SetupExperiment(void *unit, int has_tolerance, double tolerance, double start_s, int has_stop,
                                double stop_s);
fmi2_status fmi2EnterInitializationMode(void *unit);
fmi2_status fmi2ExitInitializationMode(void *unit);
fmi2_status fmi2Terminate(void *unit);
fmi2_status fmi2Reset(void *unit);
fmi2_status fmi2GetReal(void *unit, const unsigned *references, size_t count, double *values);
fmi2_status fmi2SetReal(void *unit, const unsigned *references, size_t count, const double *values);
fmi2_status fmi2DoStep(void *unit, double now_s, double step_s, int never_back);
fmi2_status fmi2GetRealStatus(void *unit, int kind, double *value);

fmi2_status fmi2GetFMUstate(void *unit, void **state);
fmi2_status fmi2SetFMUstate(void *unit, void *state);
fmi2_status fmi2FreeFMUstate(void *unit, void **state);
fmi2_status fmi2SerializedFMUstateSize(void *unit, void *state, size_t *size);
fmi2_status fmi2SerializeFMUstate(void *unit, void *state, char *bytes, size_t size);
fmi2_status fmi2DeSerializeFMUstate(void *unit, const char *bytes, size_t size, void **state);

/* The standard asks for these too, though all variables are real and no derivatives are offered. */
#define HS_FMI2_OTHER_TYPES(X)                                                                               \
    X(fmi2GetInteger) X(fmi2GetBoolean) X(fmi2GetString) X(fmi2SetInteger) X(fmi2SetBoolean) X(fmi2SetString)
#define HS_FMI2_OTHER_STATUSES(X)                                                                            \
    X(fmi2GetStatus) X(fmi2GetIntegerStatus) X(fmi2GetBooleanStatus) X(fmi2GetStringStatus)
#define HS_FMI2_DECLARE_TYPE(name)                                                                           \
    fmi2_status name(void *unit, const unsigned *references, size_t count, const void *values);
#define HS_FMI2_DECLARE_STATUS(name) fmi2_status name(void *unit, int kind, const void *value);
HS_FMI2_OTHER_TYPES(HS_FMI2_DECLARE_TYPE)
HS_FMI2_OTHER_STATUSES(HS_FMI2_DECLARE_STATUS)
fmi2_status fmi2CancelStep(void *unit);
fmi2_status fmi2GetDirectionalDerivative(void *unit, const unsigned *unknowns, size_t unknown_count,
                                         const unsigned *knowns, size_t known_count, const double *seeds,
                                         const double *slopes);
fmi2_status fmi2SetRealInputDerivatives(void *unit, const unsigned *references, size_t count,
                                        const int *orders, const double *values);
fmi2_status fmi2GetRealOutputDerivatives(void *unit, const unsigned *references, size_t count,
                                         const int *orders, const double *values);

#pragma GCC visibility pop

#endif
