-- Decodes each line as GHC does.
module Main (main) where

import GHC.Utils.Encoding (zDecodeString)
import System.IO (hSetEncoding, stdout, utf8)

main :: IO ()
main = hSetEncoding stdout utf8 >> interact (unlines . map zDecodeString . lines)
