# Time EGAnet's resampled bootstrap on one core.
# Usage: Rscript bootstrap_eganet.R responses.csv draws
# Prints the version, the seconds per draw, and the full-sample memberships.
arguments <- commandArgs(trailingOnly = TRUE)
responses <- read.csv(arguments[1])
draws <- as.integer(arguments[2])
suppressPackageStartupMessages(library(EGAnet))

run <- function(draws) {
  seconds <- system.time(
    fit <- bootEGA(responses, type = "resampling", iter = draws, ncores = 1, seed = 1,
                   plot.itemStability = FALSE, verbose = FALSE)
  )
  list(fit = fit, seconds = seconds[["user.self"]] + seconds[["sys.self"]])
}

# The difference between two runs leaves out the full-sample fit and the summary step.
invisible(run(2))
short <- run(2)
long <- run(draws + 2)
cat(as.character(packageVersion("EGAnet")), (long$seconds - short$seconds) / draws, long$fit$EGA$wc, "\n")
