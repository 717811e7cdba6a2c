"""DeepHoops (Sicilia et al., 2019) and Bhostgusters (Seidl et al., 2018)."""
