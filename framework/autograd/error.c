#include "observer.h"

#include <gradschool/error.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Room for a compiler's complaint, or for twenty bad lines of a list.
enum { MESSAGE_BYTES = 8192 };

static _Thread_local char message[MESSAGE_BYTES];

const Observer *gs_observer;

const char *gs_error(void)
{
    return message;
}

bool gs_fail(const char *format, ...)
{
    char draft[MESSAGE_BYTES]; // An argument may point into `message`.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft, sizeof draft, format, arguments);
    va_end(arguments);
    memcpy(message, draft, strlen(draft) + 1);
    GS_NOTIFY(failed);
    return false;
}
