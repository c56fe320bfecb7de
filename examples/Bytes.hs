-- The program of the ByteString guide. It builds its values, and waits for a line.
module Main (main) where

import Control.Exception (evaluate)
import Control.Monad (void)
import qualified Data.ByteString.Char8 as B
import Data.ByteString.Unsafe (unsafePackMallocCString)
import Foreign (newStablePtr)
import Foreign.C (newCString)
import System.Environment (getProgName)
import System.IO (hFlush, stdout)
import System.Mem (performMajorGC)

data Greeting = Greeting !B.ByteString !B.ByteString
data Header = Header !B.ByteString

-- | Evaluates a value, and keeps it alive.
keep :: a -> IO ()
keep x = evaluate x >>= void . newStablePtr
{-# NOINLINE keep #-}

main :: IO ()
main = do
  fromC <- newCString "from C" >>= unsafePackMallocCString
  keep (Greeting (B.drop 7 (B.copy (B.pack "hello, world"))) fromC)

  -- This stands for a large file. As a constant, the program itself would hold it.
  file <- B.replicate 8000000 . head <$> getProgName
  keep (Header (B.take 16 file))

  performMajorGC
  putStrLn "ready" >> hFlush stdout
  void getLine
