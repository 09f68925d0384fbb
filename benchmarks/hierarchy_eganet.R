# Print the commonest domains of EGAnet's hierEGA over ten seeds, as one digit for each item.
responses <- read.csv(commandArgs(trailingOnly = TRUE)[1])
found <- sapply(1:10, function(seed) {
  fit <- suppressMessages(EGAnet::hierEGA(responses, plot.EGA = FALSE, seed = as.numeric(seed)))
  domains <- as.integer(fit$higher_order$wc)[as.integer(fit$lower_order$wc)]
  paste(match(domains, unique(domains)), collapse = "")
})
cat(names(which.max(table(found))), "\n")
