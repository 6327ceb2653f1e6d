/* A static program that followed /etc/nsswitch.conf would load the machine's own modules, and with them a second
   C library of another version, which can crash it. These two sources are built into the C library. */
#include <nss.h>

__attribute__((constructor)) static void use_built_in_sources(void) {
    __nss_configure_lookup("hosts", "files dns");
    __nss_configure_lookup("passwd", "files");
}
