#pragma once

// All that the command and the language packages may use besides the public API. It is not
// installed, and changes freely.
#include "restrap/internal/columns.hpp"
#include "restrap/internal/dictionary.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/internal/given_statistics.hpp"
#include "restrap/internal/partitions.hpp"
#include "restrap/internal/processes.hpp"
#include "restrap/internal/record_fields.hpp"
#include "restrap/internal/system.hpp"
#include "restrap/internal/text.hpp"
#include "restrap/internal/values.hpp"
#include "restrap/restrap.hpp"
