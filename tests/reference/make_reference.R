# R's results on simulated.csv, which holds simulated answers to 18 of the demo's items and one continuous
# column. Run in this folder with EGAnet, lavaan, psych, qgraph, GPArotation and jsonlite installed.
suppressPackageStartupMessages(library(EGAnet))
everything <- read.csv("simulated.csv")
items <- everything[, 1:18]
complete <- na.omit(items)
plain <- function(matrix) unname(unclass(as.matrix(matrix)))[, , drop = FALSE]

fit <- EGA(items, plot.EGA = FALSE, verbose = FALSE)
tmfg <- EGA(items, model = "TMFG", plot.EGA = FALSE, verbose = FALSE)
paths <- qgraph::centrality(fit$network)

geomin <- lavaan::efa(complete, nfactors = 3, rotation = "geomin")[[1]]
standardised <- lavaan::standardizedSolution(geomin)
standardised <- standardised[standardised$op == "=~", ]
unrotated <- factanal(complete, 3, rotation = "none", control = list(opt = list(factr = 10)))$loadings
varimax <- varimax(unrotated, eps = 1e-14)$loadings
axes <- psych::fa(cor(complete), 3, fm = "pa", rotate = "none", min.err = 1e-12, max.iter = 1000)
sleep <- items[, 1:6]
sleep$S3 <- 6 - sleep$S3

packages <- c("EGAnet", "lavaan", "psych", "qgraph", "GPArotation")
results <- list(
  versions = sapply(packages, function(name) as.character(packageVersion(name)), simplify = FALSE),
  mixed = plain(auto.correlate(everything)),
  pearson = plain(cor(everything, use = "pairwise")),
  spearman = plain(cor(everything, use = "pairwise", method = "spearman")),
  network = plain(fit$network), factors = unname(as.vector(fit$wc)), tefi = fit$TEFI,
  tmfg = plain(tmfg$network), tmfg_factors = unname(as.vector(tmfg$wc)),
  network_loadings = plain(suppressMessages(net.loads(fit))$std[names(items), ]),
  overlap = plain(wto(fit$network)),
  centrality = plain(cbind(paths$OutDegree, paths$OutExpectedInfluence, paths$Closeness, paths$Betweenness / 2)),
  geomin = matrix(standardised$est.std, ncol = 3), geomin_se = matrix(standardised$se, ncol = 3),
  fit = as.list(lavaan::fitMeasures(geomin, c("chisq", "aic", "bic", "cfi", "tli", "rmsea", "srmr"))),
  oblimin = plain(GPArotation::oblimin(unrotated, eps = 1e-7)$loadings),
  varimax = plain(varimax), promax = plain(promax(varimax)$loadings),
  paf_communality = unname(axes$communality),
  kmo = psych::KMO(cor(complete))$MSA,
  bartlett = psych::cortest.bartlett(cor(complete), nrow(complete))$chisq,
  alpha = psych::alpha(sleep)$total$raw_alpha
)
jsonlite::write_json(results, "simulated.json", digits = 8, auto_unbox = TRUE)
