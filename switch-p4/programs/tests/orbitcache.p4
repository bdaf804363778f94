// orbitcache.p4, on the short packets of the tests.
#include "short.p4"
#include "../orbitcache.p4"
