// watchcc puts this before every exercise. These names switch the checks off, or ask if they are
// on.
#pragma GCC poison no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_undefined
#pragma GCC poison __no_sanitize__ __no_sanitize_address__ __no_sanitize_thread__
#pragma GCC poison __no_sanitize_undefined__ no_address_safety_analysis
#pragma GCC poison __no_address_safety_analysis__ address_sanitizer thread_sanitizer
#pragma GCC poison __address_sanitizer__ __thread_sanitizer__ tls_model __tls_model__
