# glmnet's side of benchmarks/lasso_speed.py, which writes the folder and reads the results back.
# Rscript lasso_glmnet.R FOLDER path|bootstrap CORES
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
load_vector <- function(name, type) readBin(name, type, file.size(name))

y <- load_vector("y", "double")
starts <- load_vector("indptr", "integer")
Z <- new("dgCMatrix", i = load_vector("indices", "integer"), p = starts,
         x = load_vector("data", "double"), Dim = c(length(y), length(starts) - 1L))
objective <- function(fit, weights) {
  loss <- colSums(weights * (y - predict(fit, Z))^2) / (2 * sum(weights))
  loss + fit$lambda * colSums(abs(fit$beta))
}
# The first call loads code, which is no part of fitting.
invisible(glmnet(Z, y, nlambda = 3, lambda.min.ratio = 0.9, standardize = FALSE))

if (arguments[2] == "path") {
  alphas <- load_vector("path", "double")
  time <- system.time(fit <- glmnet(Z, y, lambda = alphas, standardize = FALSE))
  objectives <- objective(fit, rep(1, length(y)))
} else {
  counts <- matrix(load_vector("counts", "integer"), nrow = length(y))
  alphas <- load_vector("approach", "double")
  refit <- function(b) {
    drawn <- counts[, b] > 0
    glmnet(Z[drawn, ], y[drawn], weights = counts[drawn, b], lambda = alphas, standardize = FALSE)
  }
  resamples <- seq_len(ncol(counts))
  time <- system.time(
    fits <- parallel::mclapply(resamples, refit, mc.cores = as.integer(arguments[3]))
  )
  objectives <- sapply(resamples, function(b) tail(objective(fits[[b]], counts[, b]), 1))
}
writeBin(unname(c(time[["elapsed"]], objectives)), "result")
