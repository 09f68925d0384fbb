# Time lavaan's EFA with standardised standard errors.
# Usage: Rscript factor_analysis_lavaan.R responses.csv factors
# Prints the version, the seconds, and the AIC.
arguments <- commandArgs(trailingOnly = TRUE)
responses <- read.csv(arguments[1])
suppressPackageStartupMessages(library(lavaan))

invisible(efa(responses[, 1:6], nfactors = 2))  # loads the code
seconds <- system.time({
  fit <- efa(responses, nfactors = as.integer(arguments[2]), rotation = "geomin")[[1]]
  standardizedSolution(fit)
})
cat(as.character(packageVersion("lavaan")), seconds[["user.self"]] + seconds[["sys.self"]],
    sprintf("%.3f", AIC(fit)), "\n")
