# Model-labelled survivors, for kinds.py. `dismissed`: a maintainer would pass over it unread.
# `matters`: it changes behaviour that matters. `read`: neither. The rules were tuned on `tuning`.
tuning:
  cachetools/LFUCache.__touch:term.delete:8a93c01e: read, perhaps equivalent
  cachetools/LFUCache.__touch:term.delete:b12d07ff: read, perhaps equivalent
  cachetools/_TimedCache.__len__:argument.removal:3e973ca9: read, perhaps equivalent
  cachetools/_TimedCache.get:argument.removal:f79ac782: matters, an argument is lost or misplaced
  cachetools/TTLCache.__contains__:statement.delete:5c6fd415: matters, a wrong result
  cachetools/TTLCache.__setitem__:statement.delete:609def0e: matters, expiry or eviction
  cachetools/TTLCache.__setitem__:statement.delete:189de9ae: matters, expiry or eviction
  cachetools/TTLCache.__iter__:operator:8e5b1811: matters, expiry or eviction
  cachetools/TTLCache.__setstate__:statement.delete:445aa735: matters, expiry or eviction
  cachetools/TLRUCache.__contains__:statement.delete:a7fe15c0: matters, a wrong result
  cachetools/TLRUCache.__getitem__:name:8ce0f235: read, perhaps equivalent
  cachetools/TLRUCache.__iter__:term.delete:b806a313: matters, expiry or eviction
  cachetools/TLRUCache.popitem:statement.delete:9362da5f: matters, expiry or eviction
  cachetools/module:string.lower:c6eb035a: dismissed, a named tuple's name
  cachetools/module:string.upper:96fbdeec: dismissed, a named tuple's name
  cachetools/module:string.wrap:6e0f88c8: matters, a public field
  cachetools/_condition.wrapper:argument.removal:e239d314: matters, an argument is lost or misplaced
  cachetools/_condition.wrapper:statement.delete:38b9c0d5: matters, concurrency
  cachetools/_locked.wrapper:argument.removal:17eaf481: matters, an argument is lost or misplaced
  cachetools/_locked.wrapper:argument.removal:7a093faf: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:26699034: matters, an argument is lost or misplaced
  cachetools/_wrapper:statement.delete:26ff1f5d: matters, a wrapper's attributes
  cachetools/_wrapper:assignment:fb497196: dismissed, a placeholder
  cachetools/_DeprecatedDescriptorBase.__init__:statement.delete:4d72ba5a: matters, a wrapper's attributes
  cachetools/_DeprecatedDescriptorBase.__init__:assignment:1f99fbd7: matters, a wrapper's attributes
  cachetools/_locked_info.Descriptor.Wrapper.__init__:argument.removal:0e7411f8: matters, a wrapper's attributes
  cachetools/_condition.wrapper:argument.removal:009985c0: matters, an argument is lost or misplaced
  cachetools/_condition.Descriptor.Wrapper.__init__:argument.removal:e161a11e: matters, a wrapper's attributes
  cachetools/_locked.wrapper:argument.removal:441c8085: matters, an argument is lost or misplaced
  cachetools/_locked:argument.removal:82979895: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:e3ac5472: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:cfc0e31c: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.swap:00feb724: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.swap:8a154fa7: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:981da671: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:9ce330d5: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:0b8e3ea3: matters, a wrapper's attributes
  cachetools/_cache.decorator:argument.removal:1eb99830: matters, concurrency
  cachetools/rr_cache:number:3027c0a0: dismissed, a cache's size
  cachetools/_HashedTuple.__hash__:assignment:56ca4522: read, perhaps equivalent
  cachetools/_HashedTuple.__radd__:argument.swap:20ee414d: matters, keys collide
  cachetools/hashkey:term.delete:3abef3b5: matters, keys collide
  cachetools/typedkey:term.delete:d01f6195: matters, keys collide
  humanize/module:string.wrap:645639bf: matters, a wrong result
  humanize/module:string.wrap:3f919130: matters, a wrong result
  humanize/get_translation:argument.removal:c744f1db: matters, a wrong result
  humanize/module:string.upper:b347bc2d: dismissed, a table's spelling
  humanize/clamp:operator:42e5f8ae: matters, a wrong result
  humanize/metric:number:c1908441: matters, a wrong result
  humanize/naturaldelta:argument.removal:302a121a: matters, a wrong result
  python-dotenv/run_command:argument.removal:aa0765c0: matters, a wrong result
  python-dotenv/DotEnv.__init__:name:14f41645: matters, a public default
  python-dotenv/resolve_variables:statement.delete:cb513dae: matters, a wrong result
  python-dotenv/find_dotenv:name:3ab3ec54: matters, a public default
  python-dotenv/find_dotenv._is_interactive:name:acd40fc4: matters, a wrong result
  python-dotenv/Atom.__ne__:operator.unary:3a37cb34: matters, a wrong result
  python-semver/main:number:1a1100f5: read, perhaps equivalent
  python-semver/deprecated:argument.removal:c18f0141: dismissed, a warning's text
  python-semver/bump_prerelease:string.upper:ea4a7b5b: matters, a public default
  python-semver/module:argument.removal:17416c49: dismissed, a warning's text
  python-semver/module:string.upper:f9c7f747: dismissed, a warning's text
  python-semver/module:string.wrap:22f81662: dismissed, a warning's text
  python-semver/module:argument.removal:b39daec4: dismissed, a warning's text
  python-semver/module:argument.removal:b0fb7fa3: dismissed, a warning's text
  python-semver/module:argument.removal:21a11899: dismissed, a warning's text
  python-semver/module:argument.removal:a3983733: dismissed, a warning's text
  python-semver/module:argument.removal:2f6481a7: dismissed, a warning's text
  python-semver/module:string.wrap:d1675ea4: dismissed, a warning's text
  python-semver/createparser:string.wrap:2f85a2c6: dismissed, version text
  python-semver/createparser:string.upper:eee5b255: dismissed, version text
  python-semver/createparser:argument.removal:35cc26ae: matters, a subcommand breaks
  python-semver/createparser:statement.delete:722730e1: matters, a subcommand breaks
  python-semver/Version.bump_build:string.upper:ac9084b1: matters, a public default
  python-semver/Version.next_version:term.delete:0b7edc64: matters, a wrong result
  python-semver/Version.__getitem__:term.delete:cb1e3ced: read, perhaps equivalent
  python-semver/Version.__hash__:argument.removal:ff0e5997: matters, keys collide
  tenacity/BaseAction:assignment:bbb3c81d: dismissed, a placeholder
  tenacity/BaseRetrying.__iter__:argument.removal:c848b827: read, perhaps equivalent
  tenacity/RetryCallState.__init__:assignment:55e769ca: dismissed, a placeholder
  tenacity/is_coroutine_callable:assignment:6f583ba2: matters, a wrong result
  tenacity/AsyncRetrying.__call__:argument.removal:f3c0637a: matters, an argument is lost or misplaced
  tenacity/retry_base.__ror__:argument.removal:952f2816: matters, an argument is lost or misplaced
  tenacity/TornadoRetrying.__call__:argument.removal:dbd08ff8: matters, an argument is lost or misplaced
  tenacity/TornadoRetrying.__call__:argument.removal:76f9ff92: matters, an argument is lost or misplaced
  cachetools/Cache.__setitem__:argument.removal:57e62143: dismissed, wording
  cachetools/Cache.__setitem__:string.wrap:e938fa81: dismissed, wording
  cachetools/Cache.__missing__:argument.removal:ecdab05d: read, the key in a KeyError
  cachetools/LFUCache.popitem:string.wrap:157cdeb4: dismissed, wording
  cachetools/LRUCache.popitem:argument.removal:fe7dbefa: dismissed, wording
  cachetools/LRUCache.popitem:string.wrap:82a042f3: dismissed, wording
  cachetools/LRUCache.popitem:argument.removal:2bf4d94a: dismissed, wording
  cachetools/RRCache.popitem:argument.removal:12b470e9: dismissed, wording
  cachetools/RRCache.popitem:argument.removal:e98d888d: dismissed, wording
  cachetools/TTLCache.popitem:string.wrap:6fcceeda: dismissed, wording
  cachetools/TTLCache.popitem:argument.removal:f7c60d95: dismissed, wording
  cachetools/TLRUCache.__delitem__:argument.removal:4fd234b6: read, the key in a KeyError
  cachetools/_DescriptorBase.__get__:argument.removal:91bb7d78: dismissed, wording
  cachetools/_DescriptorBase.__get__:number:c4a9e203: dismissed, stacklevel
  cachetools/_DescriptorBase.__get__:argument.removal:a91bf24e: dismissed, wording
  humanize/module:string.wrap:8b255116: dismissed, no effect
  python-dotenv/run_command:string.wrap:24420d29: matters, breaks Windows
  python-dotenv/run_command:statement.delete:781c9d02: matters, the command fails silently
  python-dotenv/unset_key:string.upper:80fd8763: dismissed, no effect
  python-dotenv/Reader.read:string.upper:fb65521a: dismissed, wording
  python-dotenv/Variable.__repr__:statement.delete:aa07e5d4: matters, repr raises
  python-semver/deprecated.wrapper:string.wrap:5b4b7297: dismissed, wording
  python-semver/deprecated.wrapper:operator.unary:5501f4b2: dismissed, wording
  python-semver/deprecated.wrapper:statement.delete:15725a67: dismissed, wording
  python-semver/deprecated.wrapper:argument.removal:e071236a: dismissed, wording
  python-semver/deprecated.wrapper:assignment:fbc8f4b3: dismissed, wording
  python-semver/deprecated.wrapper:term.delete:9fce211a: dismissed, wording
  python-semver/deprecated.wrapper:argument.removal:7c313f8f: dismissed, typing
  python-semver/deprecated.wrapper:argument.removal:778fbd27: dismissed, wording
  python-semver/module:assignment:04026551: dismissed, typing
  python-semver/module:argument.removal:ff26af26: dismissed, typing
  python-semver/cmd_check:string.upper:05a567bb: dismissed, wording
  python-semver/createparser:argument.removal:5ddea37c: dismissed, wording
  python-semver/createparser:argument.removal:2c4ff5bf: dismissed, wording
  python-semver/createparser:string.upper:2cdd58db: dismissed, wording
  python-semver/createparser:argument.removal:0738d603: dismissed, wording
  python-semver/createparser:argument.removal:2349b229: dismissed, wording
  python-semver/createparser:argument.removal:7dbbeeea: dismissed, wording
  python-semver/createparser:argument.removal:a53eb519: dismissed, wording
  python-semver/createparser:argument.removal:037a81fd: dismissed, wording
  python-semver/createparser:string.lower:5c08514e: dismissed, wording
  python-semver/createparser:argument.removal:1dabee50: dismissed, wording
  python-semver/createparser:string.upper:0949a449: dismissed, wording
  python-semver/createparser:string.lower:ab508eb4: dismissed, wording
  python-semver/createparser:string.upper:fa3492fa: dismissed, wording
  python-semver/process:statement.delete:bfe3316e: matters, the command fails silently
  python-semver/main:argument.removal:e1266b33: dismissed, wording
  python-semver/main:argument.removal:270c36bb: dismissed, wording
  python-semver/module:string.wrap:fb3eb757: dismissed, typing
  python-semver/module:string.upper:2b9df3bf: dismissed, typing
  python-semver/module:argument.removal:bc8e1389: dismissed, typing
  python-semver/module:string.lower:2b9de64b: dismissed, typing
  python-semver/module:argument.removal:3e6ef5c3: dismissed, typing
  python-semver/module:argument.removal:9e484bc3: dismissed, typing
  python-semver/Version.compare:argument.removal:7b48f313: dismissed, wording
  python-semver/Version.__getitem__:argument.removal:0047cb31: dismissed, typing
  python-semver/Version.__getitem__:string.wrap:a1f890e4: dismissed, wording
  python-semver/Version.match:string.upper:976da196: dismissed, wording
  python-semver/Version.parse:string.lower:8251aeef: dismissed, no effect
  tenacity/module:argument.removal:468f0967: dismissed, typing
  tenacity/BaseRetrying._post_stop_check_actions.exc_check:argument.removal:90227976: dismissed, typing
  tenacity/after_log.log_it:assignment:e908f42f: dismissed, a log
  tenacity/module:string.upper:809424de: dismissed, typing
  tenacity/module:argument.removal:8ffc8637: dismissed, typing
  tenacity/module:string.lower:f7808d0d: dismissed, typing
  tenacity/wait_exception.__call__:string.wrap:6c2bfbc3: dismissed, wording
  tenacity/wait_exponential_jitter.__init__:string.upper:b5cd81c8: dismissed, wording
measuring: {}
