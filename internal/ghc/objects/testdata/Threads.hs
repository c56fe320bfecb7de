-- Threads that are blocked in known ways, a long chain, and a shorter one in a compact region.
module Main (main) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Foreign.StablePtr
import GHC.Compact
import GHC.Conc
import System.IO
import System.Mem

data Chain = End | Link !Int !Chain

chain :: Int -> Chain -> Chain
chain 0 rest = rest
chain n rest = chain (n - 1) $! Link n rest

main :: IO ()
main = do
  _ <- evaluate (chain 20000 End) >>= newStablePtr
  _ <- compact (chain 5000 End) >>= newStablePtr . getCompact
  never <- newEmptyMVar
  flag <- newTVarIO False
  forM_ [("taker", takeMVar never), ("reader", readMVar never), ("watcher", atomically (readTVar flag >>= (`unless` retry)))] $
    \(label, action) -> forkIO action >>= (`labelThread` label)
  threadDelay 1000
  performGC
  putStrLn "ready" >> hFlush stdout
  _ <- getLine
  putMVar never () >> atomically (writeTVar flag True)
