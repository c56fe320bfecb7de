package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
)

// staticArchive holds count copies of a Swift object file of ordinary size.
func staticArchive(count int) input {
	return func() (string, error) {
		source := "public struct Cart { public var items: [Item] }\n"
		for _, name := range []string{"Item", "Order", "Coupon"} {
			source += "public struct " + name + ": Hashable { public var name: String, price: Int; public func total() -> Int { price * 2 } }\n"
		}
		if err := os.WriteFile("shop.swift", []byte(source), 0o644); err != nil {
			return "", err
		}
		members := []string{"qcs", "libShop.a"}
		for range count {
			members = append(members, "shop.o")
		}
		if err := runTool("swiftc", "-O", "-parse-as-library", "-c", "shop.swift", "-o", "shop.o"); err != nil {
			return "", err
		}
		return "libShop.a", runTool("llvm-ar", members...)
	}
}

// appArchive is an .ipa of about size bytes: an executable, and then resources.
func appArchive(executable input, size int) input {
	return func() (string, error) {
		path, err := executable()
		if err != nil {
			return "", err
		}
		code, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		var ipa bytes.Buffer
		archive := zip.NewWriter(&ipa)
		add := func(name string, content io.Reader) error {
			w, err := archive.Create(name)
			if err == nil {
				_, err = io.Copy(w, content)
			}
			return err
		}
		err = add("Payload/Shop.app/Shop", bytes.NewReader(code))
		noise := rand.NewChaCha8([32]byte{})
		extensions := []string{"png", "png", "png", "json", "dat"}
		for i := 0; err == nil && ipa.Len() < size; i++ {
			const resourceSize = 40_000
			name := fmt.Sprintf("Payload/Shop.app/Assets%d/%d.%s", i/100, i, extensions[i%len(extensions)])
			err = add(name, io.LimitReader(noise, resourceSize))
		}
		if err == nil {
			err = archive.Close()
		}
		if err != nil {
			return "", err
		}
		return "Shop.ipa", os.WriteFile("Shop.ipa", ipa.Bytes(), 0o644)
	}
}
