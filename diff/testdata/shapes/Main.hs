{-# LANGUAGE CPP #-}

-- Two versions of a program: the second is built with -DNEW.
module Main where

#ifdef NEW
data Colour = Red | Orange | Green deriving (Show, Read)
data Point = Point Int Int Int deriving (Show, Read)
#else
data Colour = Red | Green | Blue deriving (Show, Read)
data Point = Point Int Int deriving (Show, Read)
#endif

main :: IO ()
main = interact (\text -> show (read text :: (Colour, Point)))
