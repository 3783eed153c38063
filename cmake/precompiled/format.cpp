#include "standard.hpp"

#ifdef TANDEM_FORMAT_INSTANCE
TANDEM_FORMAT_INSTANCE;
#endif
