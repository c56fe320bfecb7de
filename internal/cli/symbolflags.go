package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bonnet/bonnet/lookup"
	"github.com/bonnet/bonnet/memory"
)

// A pattern is a REGEX, from -r or from an argument, and -i.
type pattern struct {
	text       string
	ignoreCase bool
}

func (p *pattern) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&p.text, "regex", "r", "", "choose the names that hold a match of `REGEX`")
	p.addCaseFlag(cmd)
}

func (p *pattern) addCaseFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&p.ignoreCase, "ignore-case", "i", false, "let the REGEX match either case")
}

func (p *pattern) expr() string {
	if p.ignoreCase {
		return "(?i)" + p.text
	}
	return p.text
}

// symbolFlags are the ways to choose symbols.
type symbolFlags struct {
	regex       pattern // The command says where its text comes from.
	name        string
	roles       []string
	addresses   []string
	loadAddress string
}

func (s *symbolFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	addNameFlag(cmd, &s.name)
	addRoleFlag(cmd, &s.roles)
	flags.StringSliceVarP(&s.addresses, "address", "a", nil, "choose what lies at each hexadecimal `ADDR`")
	flags.StringVarP(&s.loadAddress, "load-address", "l", "", "give the `ADDR` at which FILE was loaded, as in a crash log")
}

func addNameFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "name", "", "choose what is called `NAME`, in full")
}

func addRoleFlag(cmd *cobra.Command, roles *[]string) {
	cmd.Flags().StringSliceVar(roles, "role", nil, "keep only these `ROLES`, or leave out those after a \"-\"")
	offer(cmd, "role", roleWords()...)
	restrict(cmd, "role", func(text string) error {
		if _, err := lookup.ParseRoles(strings.Split(text, ",")); err != nil {
			return errors.New(err.Error() + "; 'bonnet lookup --help' lists them")
		}
		return nil
	})
}

// roleWords spells the roles so that they need no quotes in a shell.
func roleWords() (words []string) {
	for _, role := range lookup.Roles() {
		words = append(words, strings.ReplaceAll(string(role), " ", "-"))
	}
	return words
}

// matcher follows --name if that was given, and otherwise the REGEX.
func (s *symbolFlags) matcher(byName bool) (lookup.Matcher, error) {
	if byName {
		return lookup.Name(s.name), nil
	}
	return lookup.Regexp(s.regex.expr())
}

// parseAddresses reads the values of -a, the arguments that go on from them, and
// --load-address if it was given.
func (s *symbolFlags) parseAddresses(more []string, slid bool) (addresses []memory.Address, loadedAt *memory.Address, err error) {
	for _, text := range append(s.addresses, more...) {
		addr, err := lookup.ParseAddress(text)
		if err != nil {
			return nil, nil, err
		}
		addresses = append(addresses, addr)
	}
	if len(addresses) == 0 {
		return nil, nil, errors.New("-a takes an address")
	}
	if slid {
		loadedAt = new(memory.Address)
		*loadedAt, err = lookup.ParseAddress(s.loadAddress)
	}
	return addresses, loadedAt, err
}
