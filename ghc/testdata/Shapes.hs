{-# LANGUAGE GADTs #-}

-- Declares types of known shape.
module Main where

data List a = Cons a (List a)

data Shape a = Dot | Circle !Double | Label a [String] !Int | Shape a :+: Shape a

data Term a where
  Number :: Int -> Term Int
  Pair :: Term a -> Term b -> Term (a, b)

main :: IO ()
main = pure ()
