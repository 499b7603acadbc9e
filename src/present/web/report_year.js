"use strict";
const YearReport = {};
