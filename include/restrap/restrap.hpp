#pragma once

#include "restrap/error.hpp"
#include "restrap/report.hpp"
#include "restrap/verbs.hpp"
